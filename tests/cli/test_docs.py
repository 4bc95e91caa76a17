"""The docs' links, paths, names and quoted code are checked against the tree.

Labels: host
"""

import re
import unittest

import harness

SOURCE = harness.ROOT / "src"
PAGES = sorted([*harness.ROOT.glob("*.md"), *harness.ROOT.glob("docs/*.md")])
LAYERS = "|".join(folder.name for folder in SOURCE.iterdir())


def anchors(text: str) -> set[str]:
    titles = re.findall(r"^#+ (.*)", text, re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


class Docs(unittest.TestCase):
    def find(self, pattern: str) -> list:
        found = [(page, match) for page in PAGES for match in re.findall(pattern, page.read_text())]
        self.assertTrue(found)
        return found

    def test_links_lead_somewhere(self) -> None:
        for page, (name, anchor) in self.find(r"\]\((?!http)([^)#]*)#?([^)]*)\)"):
            with self.subTest(f"{page.name}: {name}#{anchor}"):
                target = page.parent / name if name else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors(target.read_text()))

    def test_paths_exist(self) -> None:
        for page, path in self.find(rf"(?:`|\b(?=src/|tests/))((?:src|tests|{LAYERS})/[\w/.*]*)"):
            if not re.search(r"NAME|\*", path):
                root = harness.ROOT if path.startswith(("src/", "tests/")) else SOURCE
                with self.subTest(f"{page.name}: {path}"):
                    self.assertTrue((root / path.rstrip(".")).exists())

    def test_names_exist(self) -> None:
        code = "".join(path.read_text() for path in SOURCE.rglob("*.[ch]"))
        names = set(re.findall(r"\w+", code))
        for page, name in self.find(r"`((?:md_|MD_|Md|app_|driver_|script_|comm_create)\w+)[`(]"):
            with self.subTest(f"{page.name}: {name}"):
                self.assertTrue(name in names or name.endswith("NAME"))

    def test_the_worked_example_is_the_real_file(self) -> None:
        page = (harness.ROOT / "docs" / "architecture.md").read_text()
        code = (SOURCE / "md" / "pair" / "morse.pair.c").read_text()
        self.assertIn(code[code.index("#include") :], page)

"""The library keeps no state outside the objects that its callers hold.

Labels: host
"""

import harness

WRITABLE_SECTIONS = (".data", ".bss", ".tdata", ".tbss", "*COM*")


def writable_variables(library):
    """The compilers' own variables are left out: those of GPU objects, and reserved names."""
    found = set()
    for line in harness.execute(["nm", "-A", "--format=sysv", library]).stdout.splitlines():
        if line.count("|") != 6:
            continue
        place, *_, section = (column.strip() for column in line.split("|"))
        member, name = place.split(":")[-2:]
        if member.endswith(f".{harness.GPU_BACKEND}.o") or name.startswith(("_", ".", "$")):
            continue
        if section.startswith(WRITABLE_SECTIONS) and not section.startswith(".data.rel.ro"):
            found.add(name)
    return found


class Globals(harness.TestCase):
    def test_the_only_variables_are_two_for_each_thread_and_the_loaded_tool(self):
        harness.need_program("nm")
        self.assertEqual(writable_variables(harness.BUILD / "libminimd.a"), set())
        found = writable_variables(harness.BUILD / "libminimd-port.a")
        self.assertEqual(found, {"base_escape", "is_contended", "tool"})

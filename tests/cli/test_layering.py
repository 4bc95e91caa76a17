"""The rules that keep the layers apart, checked on the sources.

Labels: host
"""

import graphlib
import re
import unittest
from pathlib import PurePosixPath

import harness

SOURCE = harness.ROOT / "src"
LAYERS = ["base", "portability", "comm", "md", "formats", "driver", "script", "api", "app"]

VENDOR = (
    r"#\s*include\s*<(omp|pthread|\w*intrin|arm_\w+|cuda\w*|cub/|hip/|nvtx|rocprim/)"
    r"|#\s*pragma\s+omp|_Pragma\(\s*\"omp|\bomp_\w+\(|\b_mm\d*_\w+\(|\b__m(128|256|512)"
    r"|\b(float|u?int)\d+x\d+_t\b|\b(cuda|hip)[A-Z]\w+|\b__(global|device|shared)__"
    r"|(?i:sycl)"
    r"|\b(threadIdx|blockIdx|__syncthreads|__shfl\w*|__ballot\w*|asm|__asm__)\b"
)
INPUT_OUTPUT = (
    r"\b(v?f?printf|f?puts|putchar|perror|f?open|getline|fgets|fread|fwrite|[fs]?scanf"
    r"|strto(d|f|l|ll)|ato[fi]|getenv|comm_file_\w+)\("
)


def code_of(text: str) -> str:
    """The text without its comments, on the same lines."""
    return re.sub(r"/\*.*?\*/|//[^\n]*", lambda c: "\n" * c[0].count("\n"), text, flags=re.DOTALL)


def forbidden(path: str) -> dict[str, str]:
    """A pattern for each thing that a file under src/ may not hold."""
    layer = path.split("/")[0]
    above = "|".join([*LAYERS[LAYERS.index(layer) + 1 :], r"\.\."])
    rules = {"includes a layer above": rf"#\s*include\s*[\"<]({above})/"}
    if layer != "comm":
        rules["uses MPI outside comm/"] = r"[<\"]mpi\.h|\bMPI_[A-Z][a-z_]+\("
    if not path.startswith(("portability/", "md/variants/native/")):
        rules["holds vendor code outside portability/"] = VENDOR
    if layer == "md":
        rules["parses, prints or opens a file in md/"] = INPUT_OUTPUT
    return rules


def violations(path: str, text: str) -> list[str]:
    return [
        f"{path}:{number}: {rule}"
        for number, line in enumerate(code_of(text).splitlines(), 1)
        for rule, pattern in forbidden(path).items()
        if re.search(pattern, line)
    ]


def sources() -> dict[str, str]:
    """The text of each source file, by its path under src/."""
    paths = sorted(path for path in SOURCE.rglob("*") if path.suffix in (".c", ".h", ".cu"))
    return {path.relative_to(SOURCE).as_posix(): path.read_text() for path in paths}


def folder_of(path: str) -> str:
    """The portability layer and its back ends include each other, so they count as one folder."""
    return "portability" if path.startswith("portability/") else str(PurePosixPath(path).parent)


def folder_cycle(files: dict[str, str]) -> list[str]:
    """Folders that include each other in a ring, or an empty list."""
    graph: dict[str, set[str]] = {}
    for path, text in files.items():
        included = re.findall(r'#\s*include\s*["<](.+?)[">]', code_of(text))
        folders = {folder_of(name) for name in included if name in files} - {folder_of(path)}
        graph.setdefault(folder_of(path), set()).update(folders)
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return list(error.args[1])
    return []


class Layering(unittest.TestCase):
    def test_sources_keep_the_rules(self) -> None:
        self.assertEqual({path.split("/")[0] for path in sources()}, set(LAYERS))
        found = [line for path, text in sources().items() for line in violations(path, text)]
        self.assertFalse(found, "\n" + "\n".join(found))

    def test_no_folders_include_each_other(self) -> None:
        self.assertEqual(folder_cycle(sources()), [])

    def test_a_cycle_is_caught(self) -> None:
        files = {
            "md/a.h": '#include "md/x/b.h"',
            "md/x/b.h": '#include "md/y/c.h"\n#include "md/x/d.h"',
            "md/x/d.h": '#include "md/x/b.h"',
            "md/y/c.h": '/* #include "md/a.h" */',
            "portability/e.h": '#include "portability/gpu/f.h"',
            "portability/gpu/f.h": '#include "portability/e.h"',
        }
        self.assertEqual(folder_cycle(files), [])
        for back, ring in ("md/a.h", {"md", "md/x", "md/y"}), ("md/x/d.h", {"md/x", "md/y"}):
            with self.subTest(back):
                cycle = folder_cycle({**files, "md/y/c.c": f'#include "{back}"'})
                self.assertEqual(set(cycle), ring)

    def test_each_rule_catches_its_offence(self) -> None:
        offences = [
            ("comm/a.c", '#include "md/domain/system.h"'),
            ("md/a.c", '#include "../driver/log.h"'),
            ("formats/data/a.c", '#include "driver/session.h"'),
            ("driver/a.c", '#include "script/script.h"'),
            ("script/a.c", '#include "api/options.h"'),
            ("formats/a.c", "#include <mpi.h>"),
            ("md/a.c", "#pragma omp parallel"),
            ("md/tuned/a.h", "x = _mm256_add_pd(x, y);"),
            ("comm/a.c", "cudaDeviceSynchronize();"),
            ("app/a.c", "if (exec->target == PORT_SYCL) return;"),
            ("md/a.c", 'printf("%d", step);'),
        ]
        for path, line in offences:
            with self.subTest(line):
                self.assertEqual(len(violations(path, line)), 1)
                self.assertEqual(violations(path, f"/* {line} */"), [])

"""Has Make build the library for a wheel. Make takes its variables from the environment too."""

import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MakeHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """An editable install finds the library beside the package's sources, as a wheel does."""
        folder = "python/minimd"
        command = ["make", "wheel-library", f"WHEEL_FOLDER={folder}"]
        subprocess.run(command, cwd=self.root, check=True)
        build_data["artifacts"].append(str(Path(folder, "libminimd.so")))
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

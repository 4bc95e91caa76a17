# ruff: noqa: F403, F405
"""A Spack recipe. It builds the tarball that `make dist` writes, copied next to this file."""

from pathlib import Path

from spack.package import *
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.makefile import MakefilePackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Minimd(MakefilePackage, CudaPackage, ROCmPackage):
    """A performance-portable molecular dynamics mini-app that runs the Lennard-Jones and EAM
    benchmarks of miniMD and LAMMPS."""

    url = (Path(__file__).resolve().parent / "minimd-1.0.0.tar.gz").as_uri()
    tags = ["proxy-app"]

    license("BSD-3-Clause")

    version("1.0.0")

    variant("mpi", default=True, description="Run on several ranks")
    variant("zlib", default=True, description="Read and write gzip files")

    depends_on("c", type="build")
    depends_on("cxx", type="build", when="+cuda")
    depends_on("cxx", type="build", when="+rocm")
    depends_on("gmake@4.2:", type="build")
    depends_on("mpi", when="+mpi")
    depends_on("zlib-api", when="+zlib")

    conflicts("+cuda +rocm", msg="a binary holds one GPU back end")
    conflicts("cuda_arch=none", when="+cuda", msg="name an architecture, such as cuda_arch=90")

    # Job scripts that were written for Spack's miniMD call the program miniMD_mpi.
    sanity_check_is_file = ["bin/minimd", "bin/miniMD", "bin/miniMD_mpi", "lib/libminimd-port.a"]

    @property
    def build_targets(self):
        spec = self.spec
        settings = {
            "MPI": int(spec.satisfies("+mpi")),
            "ZLIB": int(spec.satisfies("+zlib")),
            "CUDA": int(spec.satisfies("+cuda")),
            "HIP": int(spec.satisfies("+rocm")),
        }
        if spec.satisfies("+mpi"):
            settings["MPICC"] = spec["mpi"].mpicc
        if spec.satisfies("+cuda"):
            settings["CUDA_HOME"] = spec["cuda"].prefix
            settings["CUDA_ARCH"] = " ".join(spec.variants["cuda_arch"].value)
        if spec.satisfies("+rocm"):
            settings["HIPCC"] = spec["hip"].hipcc
            settings["ROCM_PATH"] = spec["hip"].prefix
            settings["HIP_ARCH"] = " ".join(spec.variants["amdgpu_target"].value)
        return [f"{name}={value}" for name, value in settings.items()]

    @property
    def install_targets(self):
        return ["install", f"PREFIX={self.prefix}", *self.build_targets]

    def test_verify(self):
        """Run the built-in reference cases."""
        Executable(self.prefix.bin.minimd)("--verify")

"""Two hosts on one machine, for Open MPI to run a job across. It needs root and iproute2.

Each host is a network namespace with a host name of its own, and a veth pair joins the two. They
share the files, as a cluster's nodes do, and reach no other network. A host lasts as long as the
process that holds its namespaces, which ends when this one does.
"""

from __future__ import annotations

import contextlib
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import harness

LINK = "cable"  # the name of each host's end of the veth pair


@dataclass
class Host:
    name: str
    address: str
    holder: int  # the id of the process that holds the namespaces

    @property
    def enter(self) -> list[str]:
        """What goes in front of a command to run it on this host."""
        return ["nsenter", f"--target={self.holder}", "--net", "--uts"]

    def run(self, command: str) -> None:
        subprocess.run([*self.enter, *command.split()], check=True)

    def bytes_received(self) -> int:
        """All that has arrived from the other host so far."""
        table = Path(f"/proc/{self.holder}/net/dev").read_text()
        return int(table.split(f"{LINK}:")[1].split()[0])


@dataclass
class Cluster:
    first: Host
    second: Host
    agent: Path  # mpirun starts its daemon on the second host through this, in place of ssh

    def mpirun(self, first_ranks: int, second_ranks: int) -> list[str]:
        """What goes in front of a program to run so many ranks of it on each host."""
        slots = f"{self.first.address}:{first_ranks},{self.second.address}:{second_ranks}"
        return [
            *self.first.enter,
            *harness.launcher(first_ranks + second_ranks),
            *("--host", slots),
            *("--mca", "plm_rsh_agent", str(self.agent)),
            *("--mca", "btl", "self,vader,tcp"),
        ]


@contextlib.contextmanager
def _host(name: str, address: str) -> Iterator[Host]:
    # The holder prints a line once it is inside the namespaces, and ends when its input does.
    command = ["unshare", "--net", "--uts", "sh", "-c", f"hostname {name} && echo && exec cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout and holder.stdout.readline(), "cannot make a host: this needs root"
        yield Host(name, address, holder.pid)


@contextlib.contextmanager
def two_hosts() -> Iterator[Cluster]:
    with _host("first", "192.0.2.1") as first, _host("second", "192.0.2.2") as second:
        first.run(f"ip link add name {LINK} type veth peer name {LINK} netns {second.holder}")
        for host in (first, second):
            host.run(f"ip address add {host.address}/24 dev {LINK}")
            host.run(f"ip link set dev {LINK} up")
            host.run("ip link set dev lo up")
        # Like ssh, the agent is given a host and then the words of a shell command.
        script = f'#!/bin/sh\nshift\nexec {" ".join(second.enter)} sh -c "$*"\n'
        agent = harness.make_folder({"agent": script}) / "agent"
        agent.chmod(0o755)
        yield Cluster(first, second, agent)

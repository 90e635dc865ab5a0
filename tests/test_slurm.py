"""The Slurm recipe, on a cluster of this one machine."""

import getpass
import subprocess
import time
from contextlib import ExitStack

import pytest

from conftest import SABOT
from oracle import REPOSITORY, free_port

pytestmark = pytest.mark.toolchains


@pytest.fixture
def cluster(project):
    folder, user = project.outside, getpass.getuser()
    settings = f"""
        ClusterName=test
        SlurmctldHost=localhost(127.0.0.1)
        SlurmctldPort={free_port()}
        SlurmdPort={free_port()}
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        SlurmUser={user}
        SlurmdUser={user}
        AuthType=auth/munge
        AuthInfo=socket={folder}/munge.socket
        ProctrackType=proctrack/pgid
        TaskPlugin=task/none
        MpiDefault=none
        SelectType=select/cons_tres
        SlurmdParameters=config_overrides
        MailProg=/bin/true
        StateSaveLocation={folder}/state
        SlurmdSpoolDir={folder}/spool
        SlurmctldPidFile={folder}/slurmctld.pid
        SlurmdPidFile={folder}/slurmd.pid
        NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
        PartitionName=all Nodes=one Default=YES
    """
    (folder / "slurm.conf").write_text(settings.replace("    ", ""))
    project.env |= {
        "SLURM_CONF": str(folder / "slurm.conf"),
        "PATH": f"{SABOT.parent}:{project.env['PATH']}:/usr/sbin",
    }
    project.tool("mungekey", "--create", f"--keyfile={folder}/munge.key")
    files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
    daemons = [
        ["munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files],
        ["slurmctld", "-D"],
        ["slurmd", "-D", "-N", "one"],
    ]
    with ExitStack() as stack:
        for command in daemons:
            stack.callback(
                stack.enter_context(subprocess.Popen(command, env=project.env)).terminate
            )
            time.sleep(1)
        yield project


def test_a_job_array(cluster):
    submit = [REPOSITORY / "integrations/slurm/submit", "3"]
    options = {"cwd": cluster.copy("plain").root, "env": cluster.env, "timeout": 180}
    assert "Score:" in subprocess.check_output(submit, text=True, **options)
    assert len(list(cluster.root.glob(".sabot/slurm/shard-*.json"))) == 3
    assert cluster.manifest["summary"] == cluster.json("run", "--no-cache")["summary"]

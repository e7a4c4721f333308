import pytest

from corpora import write_files
from semdrift_tui import SemdriftError
from semdrift_tui.engine.pipeline.machine import group_limits
from semdrift_tui.engine.training import trainers


@pytest.mark.parametrize(
    ("groups", "limits"),
    [
        ("0::/job/step\n", {"job/memory.max": "2000\n", "job/step/memory.max": "max\n"}),
        ("5:cpu,cpuacct:/a\n4:memory:/slurm/job_1\n0::/\n", {"memory/slurm/job_1/memory.limit_in_bytes": "2000"}),
        ("4:memory:/docker/abc\n", {"memory/memory.limit_in_bytes": "2000"}),
    ],
)
def test_a_memory_limit_is_found_under_either_version_of_control_groups(home, groups, limits):
    write_files(home, {"proc/self/cgroup": groups} | {f"sys/fs/cgroup/{name}": text for name, text in limits.items()})
    assert list(group_limits(home)) == [2000]


def test_where_no_trainer_exists_the_error_says_so(monkeypatch):
    monkeypatch.setattr(trainers, "find_spec", lambda _: None)
    with pytest.raises(SemdriftError, match="neither is made for this Python"):
        trainers.check_trainer("gensim")

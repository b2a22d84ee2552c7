import psutil
import pytest

from tkcore.common import resources
from tkcore.common.runner import Runner


@pytest.mark.parametrize(
    ("own", "file"), [("0::/jobs/mine", "jobs/memory.max"), ("4:memory:/", "memory/memory.limit_in_bytes")]
)
def test_a_containers_limit_bounds_the_memory(tmp_path, monkeypatch, own, file):
    (tmp_path / "cgroup").write_text(own)
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_text(str(psutil.Process().memory_info().rss + 50_000_000))
    (tmp_path / "memory.max").write_text("max")
    monkeypatch.setattr(resources, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(resources, "_OWN_CGROUPS", tmp_path / "cgroup")
    assert 0 < resources.available_memory() < 80_000_000


def test_threads_keep_the_order_and_pass_on_the_first_error():
    assert Runner(3).map(lambda number: -number, range(50)) == [-number for number in range(50)]
    with pytest.raises(ZeroDivisionError):
        Runner(3).map(lambda number: 1 / number, range(-20, 20))


@pytest.mark.parametrize(("size", "expected"), [("512K\n", 512 * 1024), ("0K\n", 1 << 20), ("?", 1 << 20)])
def test_the_second_level_cache_is_read_or_assumed(tmp_path, monkeypatch, size, expected):
    for level, text in ((1, "32K\n"), (2, size)):
        (tmp_path / f"index{level}").mkdir()
        (tmp_path / f"index{level}" / "level").write_text(f"{level}\n")
        (tmp_path / f"index{level}" / "size").write_text(text)
    monkeypatch.setattr(resources, "_CACHES", tmp_path)
    assert resources.cache_bytes.__wrapped__() == expected

import pytest


@pytest.fixture
def write(tmp_path):
    """Write files under one folder, and give that folder."""

    def write_files(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path

    return write_files

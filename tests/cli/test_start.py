"""A command does not wait for libraries that it has no use for."""

import subprocess
import sys

from tkcore.cli.main import main

_SLOW = ("sklearn", "scipy.stats", "plotly", "streamlit", "numba.np.linalg")
_SCRIPT = f"""
import sys
from tkcore.__main__ import program
status = program()
print(status, [name for name in {_SLOW} if name in sys.modules])
"""


def test_training_with_compiled_code_imports_no_slow_library(questions, tmp_path):
    arguments = ["train", str(questions / "train.tsv"), "--label", "class", "--force"]
    arguments += ["--out", str(tmp_path / "questions.study")]
    assert main(arguments) == 0
    fresh = subprocess.run([sys.executable, "-c", _SCRIPT, *arguments], capture_output=True, text=True)
    assert fresh.stdout.splitlines()[-1] == "0 []", fresh.stderr

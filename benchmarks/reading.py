"""Reading IcePaHC against NLTK's parse of the same brackets, and how the time grows with size.

`tkcore.read` unpacks, decodes, finds the trees, takes out their metadata and builds a treebank. NLTK is
handed each tree's text ready cut, and keeps nothing. Times are the CPU seconds of a fresh process.
"""

import gzip
import re
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.harness import corpora, isolated, print_table

REPEATS = 3


def _tree_texts() -> list[str]:
    files = sorted((corpora() / "icepahc").glob("*.psd.gz"))
    text = "\n".join(gzip.decompress(file.read_bytes()).decode() for file in files)
    return re.split(r"\n(?=\()", text.strip())


def parse_with_nltk() -> tuple[int, float]:
    from nltk import Tree

    texts = _tree_texts()
    start = time.process_time()
    for text in texts:
        Tree.fromstring(text)
    return len(texts), time.process_time() - start


def read_with_tkcore(path: Path) -> tuple[int, float]:
    from tkcore.reading.read import read

    start = time.process_time()
    bank = read(path)
    return len(bank) + len(bank.skipped), time.process_time() - start


def compare() -> None:
    runs: dict[str, list[tuple[tuple[int, float], float]]] = {"nltk.Tree.fromstring": [], "tkcore.read": []}
    for _ in range(REPEATS):
        runs["nltk.Tree.fromstring"].append(isolated(parse_with_nltk))
        runs["tkcore.read"].append(isolated(read_with_tkcore, corpora() / "icepahc"))
    medians = {name: statistics.median(seconds for (_, seconds), _ in done) for name, done in runs.items()}
    rows = []
    for name, done in runs.items():
        times = [seconds for (_, seconds), _ in done]
        spread = f"{medians[name]:.2f} ({min(times):.2f} to {max(times):.2f})"
        speed = medians["nltk.Tree.fromstring"] / medians[name]
        rows.append([name, f"{done[0][0][0]:,}", spread, speed, max(peak for _, peak in done)])
    print_table(["Reader", "Trees", "CPU seconds", "Speed against NLTK", "Peak GB"], rows)


def scale() -> None:
    texts, rows = _tree_texts(), []
    with tempfile.TemporaryDirectory() as folder:
        for sample in (texts[::4], texts[::2], texts, texts * 2):
            path = Path(folder, "sample.psd")
            path.write_text("\n".join(sample), encoding="utf-8")
            (count, seconds), peak = isolated(read_with_tkcore, path)
            rows.append([f"{count:,}", seconds, 1e6 * seconds / count, peak])
    print_table(["Trees in one file", "CPU seconds", "Microseconds a tree", "Peak GB"], rows)


if __name__ == "__main__":
    compare()
    scale()

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.formats.samples import TREES, trees
from tkcore.common.errors import InputError
from tkcore.formats.corpus import read_corpus
from tkcore.formats.files import catalogue
from tkcore.formats.files.catalogue import CATALOGUE, fetch_corpus, is_cached

QUESTIONS = {
    "train_5500.label": "HUM:ind Is Zoë humming ?\n".encode("latin-1"),
    "train_5500.label.parsed": TREES[0].encode() + b"\n",
    "TREC_10.label": b"DESC:reason Why nap ?\n",
    "TREC_10.label.parsed": TREES[1].encode() + b"\n",
}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        self.server.asked.append(name)
        fault, data = self.server.faults.get(name), QUESTIONS[name]
        self.send_response(404 if fault == "missing" else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write({"cut": data[:5], "corrupt": data[::-1]}.get(fault, data))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A local stand-in for the site, with a small question corpus in the place of the real one."""
    server = HTTPServer(("127.0.0.1", 0), Site)
    server.asked, server.faults = [], {}
    listing = tmp_path / "files.tsv"
    rows = (
        f"qc\tdata/{name}\t{len(data)}\t{hashlib.sha256(data).hexdigest()}\n"
        for name, data in QUESTIONS.items()
    )
    listing.write_text("".join(rows))
    monkeypatch.setattr(catalogue, "_FILE_LIST", listing)
    monkeypatch.setenv("TKCORE_HOME", str(tmp_path))
    monkeypatch.setenv("TKCORE_CATALOGUE_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_corpus_is_downloaded_joined_and_cached(site):
    assert not is_cached("qc")
    fetched = fetch_corpus("qc")
    corpus = read_corpus(fetched.train + fetched.test)
    assert trees(corpus) == TREES
    assert corpus.sentences[0].metadata == {
        "coarse": "HUM",
        "fine": "HUM:ind",
        "question": "Is Zoë humming ?",
    }
    assert is_cached("qc")
    assert (fetch_corpus("qc"), site.asked) == (fetched, list(QUESTIONS))


@pytest.mark.parametrize(
    ("fault", "reason"), [("cut", "cut off"), ("corrupt", "checksum"), ("missing", "404")]
)
def test_a_bad_reply_is_not_kept_and_the_next_try_goes_on_from_there(site, fault, reason):
    site.faults["TREC_10.label"] = fault
    with pytest.raises(InputError, match=f"TREC_10.label .*{reason}"):
        fetch_corpus("qc")
    assert not (CATALOGUE["qc"].folder / "TREC_10.label").exists()
    site.faults, site.asked = {}, []
    fetch_corpus("qc")
    assert site.asked == ["TREC_10.label", "TREC_10.label.parsed"]


def test_a_damaged_copy_is_replaced(site):
    fetch_corpus("qc")
    path = CATALOGUE["qc"].folder / "TREC_10.label"
    path.write_bytes(path.read_bytes()[::-1])
    fetch_corpus("qc")
    assert path.read_bytes() == QUESTIONS[path.name]


def test_offline_the_files_can_be_put_in_place_by_hand(site):
    site.shutdown()
    site.server_close()
    folder = CATALOGUE["qc"].folder
    with pytest.raises(InputError, match="offline") as raised:
        fetch_corpus("qc")
    assert all(part in str(raised.value) for part in (str(folder), *QUESTIONS))
    assert len((folder / "files-to-download.txt").read_text().split()) == 4
    for name, data in QUESTIONS.items():
        (folder / name).write_bytes(data)
    assert trees(read_corpus(fetch_corpus("qc").test)) == TREES[1:]


def test_every_entry_lists_distinct_files():
    counts = {key: len({file.name for file in entry.files}) for key, entry in CATALOGUE.items()}
    assert counts == {"gum": 237, "gum-constituents": 237, "ewt": 3, "icepahc": 61, "qc": 4}

"""Parse what the cache lacks, on every core."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import closing

from tkcore.common.errors import InputError
from tkcore.common.resources import available_memory
from tkcore.common.runner import Runner
from tkcore.common.units import MEGABYTE
from tkcore.formats.text.parser.cache import ParseCache, key_of
from tkcore.formats.text.parser.models import Model
from tkcore.formats.text.parser.pipeline import Request, parse_requests

# About half a second's work, which is the most that a worker loses when it is stopped.
_BATCH_CHARACTERS = 25_000
# A worker takes as long to start as this many batches take to parse.
_BATCHES_FOR_A_WORKER = 5
_WORKER_BYTES = 600 * MEGABYTE
_IDLE_SECONDS = 10
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")

_Batch = list[Request]


def packed_parses(
    model: Model, requests: Sequence[Request], cache: ParseCache | None, runner: Runner
) -> dict[Request, bytes]:
    """Each batch is kept as soon as it is done, so a job that is stopped goes on from there."""
    keys = {each: key_of(model.fingerprint, *each) for each in requests}
    packed = cache.look_up(keys.values()) if cache else {}
    batches = list(_batches([each for each, key in keys.items() if key not in packed]))
    with closing(_finished(model, batches, runner.threads)) as finished:
        for done, (batch, parses) in enumerate(finished, 1):
            new = {keys[each]: parse for each, parse in zip(batch, parses, strict=True)}
            if cache:
                cache.keep(new)
            packed |= new
            runner.progress.update(done / len(batches))
    return {each: packed[key] for each, key in keys.items()}


def _batches(requests: Sequence[Request]) -> Iterator[_Batch]:
    batch, size = [], 0
    for request in requests:
        batch.append(request)
        size += len(request.text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _finished(
    model: Model, batches: list[_Batch], cores: int
) -> Generator[tuple[_Batch, list[bytes]], None, None]:
    """spaCy holds the GIL, so it takes processes. Loky's need no `__main__` guard in the user's script."""
    workers = min(cores, len(batches) // _BATCHES_FOR_A_WORKER, available_memory() // _WORKER_BYTES)
    if workers < 2:
        yield from ((batch, parse_requests(model, batch)) for batch in batches)
        return
    from joblib.externals.loky import ProcessPoolExecutor

    # A pool of its own, since stopping joblib's shared one would stop other visitors' jobs.
    pool = ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS, env=_ONE_THREAD)
    try:
        pending = {pool.submit(parse_requests, model, batch): batch for batch in batches}
        yield from ((pending[future], future.result()) for future in as_completed(pending))
    except BrokenExecutor:
        raise InputError(
            "parsing stopped, perhaps for lack of memory. What is done is kept, so start it again"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)

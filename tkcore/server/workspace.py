"""A visitor's studies and jobs. They belong to the server, so they outlive a tab."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from tkcore.analysis.evidence import Evidence
from tkcore.common.errors import BudgetError, InputError
from tkcore.common.locations import home
from tkcore.common.progress import Progress
from tkcore.formats.files.sources import Upload
from tkcore.learning.experiments.sweep import DEFAULT_VALUES
from tkcore.server.job_list import JobList, Steps
from tkcore.server.jobs import Job, JobQueue, Work
from tkcore.server.journal import Journal
from tkcore.server.limits import ServerMode
from tkcore.server.recipes import Reading, Recipe, Sweeping, TrainingRecipe
from tkcore.server.shelf import Shelf, checked_name
from tkcore.studies.study import Study
from tkcore.studies.training import Training

_SHORTEST_TOKEN = 16
_TRAINING = "Training "
# Leaves room in a name for its number.
_LONGEST_NUMBERED = 190


class Workspace:
    """`studies` lists and opens what is saved, `jobs` what is under way. The methods start jobs."""

    def __init__(self, folder: Path, mode: ServerMode, queue: JobQueue) -> None:
        self.mode = mode
        self.studies = Shelf(folder / "studies", mode.storage_megabytes)
        self.jobs = JobList(Journal(folder / "jobs"), queue, mode.visitor_jobs, self._steps_for)

    def train(self, training: Training, key: str = "train") -> Job:
        """Its result is the saved study's id. Raises `BudgetError` at once if it would not fit."""
        training = replace(training, name=self.unused_name(training.name))
        return self.jobs.start(_TRAINING + training.name, key, self._steps_for(TrainingRecipe(training)))

    def unused_name(self, name: str) -> str:
        """The name, with a number if a study that is saved or being trained has it already."""
        name = checked_name(name)
        taken = {job.title.removeprefix(_TRAINING) for job in self.jobs if job.active}
        taken |= {each.summary.name for each in self.studies.listings() if each.summary}
        numbered = (f"{name[:_LONGEST_NUMBERED]} ({number})" for number in count(2))
        return name if name not in taken else next(each for each in numbered if each not in taken)

    def sweep(self, study_id: str, values: Sequence[float] = DEFAULT_VALUES, key: str = "sweep") -> Job:
        """The sweep is saved in the study. The job's result is the study's id."""
        title = f"Sweeping {self.studies.open(study_id).name}"
        return self.jobs.start(title, key, self._steps_for(Sweeping(study_id, tuple(values))))

    def read(self, title: str, reading: Reading, key: str = "read") -> Job:
        """Read or parse files. The job's result is the `Corpus`."""
        self.mode.check_upload(sum(len(each.data) for each in reading.sources if isinstance(each, Upload)))
        return self.jobs.start(title, key, self._steps_for(reading))

    def submit(self, title: str, work: Work, key: str) -> Job:
        """Any other work. It cannot be run again after a restart, since its inputs are not kept."""
        return self.jobs.start(title, key, Steps(work))

    def _steps_for(self, recipe: Recipe) -> Steps:
        if isinstance(recipe, Reading):
            return Steps(recipe.run, recipe=recipe)
        if isinstance(recipe, Sweeping):
            return self._sweeping_steps(recipe)
        plan = recipe.training.plan()
        if not plan.fits:
            raise BudgetError(plan.refusal or plan.description)
        self.studies.check_room()
        previews: list[Evidence] = []
        work = partial(recipe.training.run, with_lists=True, on_findings=previews.append)
        return Steps(work, self.studies.add, recipe, previews)

    def _sweeping_steps(self, recipe: Sweeping) -> Steps:
        def work(progress: Progress) -> Study:
            return self.studies.open(recipe.study_id).with_sweep(recipe.values, progress=progress)

        def keep(swept: Study) -> str:
            self.studies.add_sweep(recipe.study_id, swept)
            return recipe.study_id

        return Steps(work, keep, recipe)


class Workspaces:
    """All of a server's workspaces, which share one queue. A server makes one of these."""

    def __init__(self, folder: Path | None = None, mode: ServerMode | None = None) -> None:
        self.mode = mode or ServerMode.from_environment()
        self._folder = folder or home()
        self._queue = JobQueue(self.mode.running_jobs)
        self._open: dict[Path, Workspace] = {}
        self._lock = threading.Lock()

    def of(self, token: str | None = None) -> Workspace:
        """The workspace of the visitor who holds this secret. A personal server has only one."""
        folder = self._folder
        if self.mode.shared:
            if token is None or len(token) < _SHORTEST_TOKEN:
                raise InputError(
                    "This server needs cookies to keep your work private. Allow them and reload."
                )
            # Hashed, so that a token can neither name a path nor be read off the server's disk.
            folder = folder / "visitors" / hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]
        with self._lock:
            if folder not in self._open:
                self._open[folder] = Workspace(folder, self.mode, self._queue)
            return self._open[folder]

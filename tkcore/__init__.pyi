# The public names. Each is imported on first use, so that `tkcore --help` does not wait for Numba.
from .analysis.mapping.text_map import TextMap as TextMap
from .analysis.regression.regression import Regression as Regression
from .analysis.trends.trend import Trend as Trend
from .common.errors import InputError as InputError
from .common.locations import SAMPLE as SAMPLE
from .common.progress import Cancelled as Cancelled
from .common.progress import Progress as Progress
from .drawing.paper.files import export as export
from .fragments.shared import compare_trees as compare_trees
from .kernels.gram import gram as gram
from .kernels.kernel import KernelSum as KernelSum
from .kernels.kernel import TreeKernel as TreeKernel
from .learning.estimators.classifiers import FragmentClassifier as FragmentClassifier
from .learning.estimators.classifiers import TreeKernelSVC as TreeKernelSVC
from .learning.estimators.regressors import FragmentRegressor as FragmentRegressor
from .learning.estimators.regressors import TreeKernelSVR as TreeKernelSVR
from .learning.imported import load_svmlight_model as load_svmlight_model
from .patterns.matches import Matches as Matches
from .patterns.pattern import Pattern as Pattern
from .patterns.query import Query as Query
from .reading.read import read as read
from .reading.treebank import Treebank as Treebank
from .studies.chain import Chain as Chain
from .studies.comparison import compare_studies as compare_studies
from .studies.corpus import Corpus as Corpus
from .studies.corpus import search as search
from .studies.storage.study_file import load_study as load_study
from .studies.storage.study_file import save_study as save_study
from .studies.study import Study as Study
from .studies.study import train as train
from .trees.example import Example as Example
from .trees.tree import Tree as Tree

__version__: str

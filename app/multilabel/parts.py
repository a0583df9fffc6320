"""Every class that a trained model of any method is made of, for whatever stores one."""

from app.multilabel.anchors import Anchors
from app.multilabel.baselines.bpmll import Perceptron
from app.multilabel.baselines.neighbours import Iblr, MlKnn, Neighbours
from app.multilabel.calibration import Calibration
from app.multilabel.gkl.ensemble import Ensemble, Tally
from app.multilabel.gkl.kernel import Kernel
from app.multilabel.gkl.members import Ballot, Members
from app.multilabel.model import Decision, Model
from app.multilabel.views import View

MODEL_PARTS = (
    *(Model, Decision, Calibration, View, Anchors),
    *(Ensemble, Kernel, Members, Ballot, Tally),
    *(Neighbours, MlKnn, Iblr, Perceptron),
)

"""Every class that a trained model of any method is made of, for whatever stores one."""

from spinet.multilabel.anchors import Anchors
from spinet.multilabel.baselines.bpmll import Perceptron
from spinet.multilabel.baselines.neighbours import Iblr, MlKnn, Neighbours
from spinet.multilabel.calibration import Calibration, LabelCalibration
from spinet.multilabel.gkl.ensemble import Ensemble, VoteSum
from spinet.multilabel.gkl.forest import Forest
from spinet.multilabel.gkl.kernel import Kernel
from spinet.multilabel.gkl.members import Members, VoteRule
from spinet.multilabel.model import Decision, Model
from spinet.multilabel.views import View

MODEL_PARTS = (
    Model, Decision, Calibration, LabelCalibration, View, Anchors,
    Ensemble, Kernel, Members, VoteRule, VoteSum, Forest,
    Neighbours, MlKnn, Iblr, Perceptron,
)  # fmt: skip

# As archive format 1 has them.
FORMER_NAMES = {
    "Ballot": "VoteRule",
    "Members.ballot": "vote_rule",
    "Tally": "VoteSum",
    "Ensemble.tally": "vote_sum",
}

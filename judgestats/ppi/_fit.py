"""A straight line from score to label in each stratum. Its average over all items is PPI.

In survey sampling this is the regression estimator (Särndal, Swensson and Wretman 1992).
"""

from dataclasses import dataclass

import numpy as np

from judgestats._core.inputs import Floats
from judgestats._core.limits import share
from judgestats.ppi._sample import Sample, Scores

# A fitted slope multiplies the variance by about 1 + 1 / (labels - 3). Under 8 labels that is a
# quarter or more, which a middling judge cannot repay. From 25 it is under 5%.
FEWEST_TO_TUNE = 8
_FEWEST_FOR_OWN_SLOPE = 25


@dataclass(frozen=True)
class Fit:
    """The lines, and how each label bears on the estimate."""

    # One entry for each stratum.
    slopes: Floats
    means: Floats
    # One entry for each labelled item.
    weights: Floats  # Calibrated (g-) weights: how far the estimate moves if its label rises by 1.
    fitted: Floats
    errors: Floats  # Its residual, scaled up for its leverage: it drew the line toward itself.


def fit_lines(sample: Sample, scores: Scores, judge_weight: float | None) -> Fit:
    """Fit by weighted least squares, or with the slope fixed at ``judge_weight``."""
    each, shares = sample.each, sample.shares
    label_means, score_means = sample.means(sample.labels), sample.means(scores.labelled)
    gaps, rises = scores.labelled - each(score_means), sample.labels - each(label_means)
    shifts = scores.means - score_means

    slopes, weights, leverage = np.full(len(shares), judge_weight), sample.weights, np.zeros(1)
    if judge_weight is None:
        covariances, squares = sample.means(gaps * rises), gaps * gaps
        own, common = _precisions(sample, sample.means(squares), scores.variances)
        slopes = np.where(own > 0, own * covariances, common * (shares @ covariances))
        tilts = own * shifts + common * (shares @ (shifts * (own == 0)))
        weights = weights * (1 + each(tilts) * gaps)
        leverage = sample.within * squares * each(np.where(own > 0, own, common * shares))

    residuals = rises - each(slopes) * gaps
    # The hat value is within + leverage, and dividing by the root of 1 minus it is HC2. Leverage
    # counts again, as in HC3, but at most doubles a variance, or one far-out score would decide it.
    free = 1 - leverage
    errors = residuals / np.sqrt(np.maximum(free - sample.within, 1e-6) * np.maximum(free, 0.5))
    if (alone := sample.read == 1).any():  # Such a label lies on its line, so it borrows a spread.
        errors[alone[sample.strata]] = sample.labels.std()
    means = label_means + slopes * shifts
    if not sample.read.all():
        means[sample.read == 0] = sample.labels.mean()
    return Fit(slopes, means, weights, sample.labels - residuals, errors)


def fitted_everywhere(sample: Sample, scores: Scores, fit: Fit) -> Floats:
    """The lines' value for every item, less their average."""
    strata = 0 if sample.all_strata is None else sample.all_strata
    intercepts = fit.means - fit.slopes * scores.means - sample.shares @ fit.means
    fitted: Floats = intercepts[strata] + fit.slopes[strata] * scores.all
    return fitted


def _precisions(sample: Sample, spreads: Floats, variances: Floats) -> tuple[Floats, float]:
    """One over the scores' spread, for each stratum's own slope and for the one that they share.

    Zero means too little to go on. Labelled scores that happen to be bunched would give a wild
    slope, so they count as at least half as spread out as all the scores.
    """
    floors = variances / 2
    own = (sample.read >= _FEWEST_FOR_OWN_SLOPE) & (spreads >= floors) & (floors > 0)
    shares = sample.shares * (sample.read > 0)
    tuned = sample.freedom + 1 >= FEWEST_TO_TUNE and shares @ floors > 0
    common = 1 / max(shares @ spreads, shares @ floors) if tuned else 0.0
    return share(own, spreads, empty=0), float(common)

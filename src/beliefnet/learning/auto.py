"""Tries ever richer networks, with and without factors, and keeps the best on held-out rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from beliefnet.inference.rows import Rows
from beliefnet.learning.cases import Cases
from beliefnet.learning.direct import spanning_tree, starting_point, with_additive_arcs, with_direct_arcs
from beliefnet.learning.factors import with_factors
from beliefnet.learning.parameters import LIGHT, Model, converge, estimator, maximise
from beliefnet.learning.shrinkage import one_blas_thread
from beliefnet.learning.task import Task
from beliefnet.model.arrays import GAP, Floats

Ladder = Callable[[Task], Iterator[Model]]

_MIN_ROWS = 20  # with fewer, there is nothing to hold out
_FOLDS = 5
_SMALL_ROWS, _SMALL_CELLS = 2_000, 50_000  # up to here every fold takes its turn, and beyond only one
_TRIAL_ROWS, _TRIAL_CELLS = 50_000, 10_000_000  # a larger table is sampled to choose its structure
_SEARCH_ROWS = 200_000
_MAX_RUNGS = 10
_WIDE, _HOPELESS = 200, 0.75
_DECAY = 6  # a round of new arcs adds about this many times less than the one before
_WORTHWHILE = 0.003  # the share of the Information Gain that a richer network must add


@dataclass(frozen=True)
class _Trial:
    ladder: Ladder
    rung: int
    model: Model
    losses: Floats
    gain: float


def choose(task: Task, hidden: bool) -> tuple[Model, dict[str, float] | None]:
    """The best model, and its mean Information Gain on held-out rows beside the tree's."""
    cases = task.cases
    if cases.total < _MIN_ROWS:
        return converge(cases, starting_point(task), estimator(cases, task.smoothing)), None
    trial_rows = int(np.clip(_TRIAL_CELLS / cases.nodes, _TRIAL_ROWS / 10, _TRIAL_ROWS))
    with one_blas_thread():
        judge = _Judge(_sampled(task, trial_rows))
        tree, best = _contest(judge, hidden)
        model, needs_em = best.model, best.ladder is with_factors or cases.has_gaps.any()
        if not needs_em or len(judge.folds) > 1:  # it is cheap to choose the arcs again, from more rows
            *_, model = model, *islice(best.ladder(_sampled(task, _SEARCH_ROWS)), best.rung + 1)
        smoothing = LIGHT if best is tree and task.smoothing is None else task.smoothing
        model = maximise(cases, model, estimator(cases, smoothing), 2 if cases.rows <= trial_rows else 1)
    held_out = float(judge.weights.sum())
    return model, {"rows": held_out, "information_gain": best.gain, "tree_information_gain": tree.gain}


def _contest(judge: "_Judge", hidden: bool) -> tuple[_Trial, _Trial]:
    """The tree, and the simplest entrant that no other clearly beats."""
    task = judge.folds[0]
    cards = task.cases.cards
    tree = judge.climb(_plain_tree, 1)
    factors = judge.climb(with_factors, 2) if hidden and (cards > 1).sum() > 2 else []
    # On a wide table each search is slow, so they stop once they are far behind.
    direct = judge.climb(with_direct_arcs, _MAX_RUNGS, factors if len(cards) > _WIDE else [])
    if not factors or direct[-1].gain > _HOPELESS * factors[-1].gain:
        direct += judge.climb(with_additive_arcs, 1)
    any_tree_fits = cards.max() * (cards.sum() + 1) <= task.budget
    best, *rivals = (tree if any_tree_fits and task.constraints.suit_a_tree else []) + direct + factors
    for rival in rivals:
        best = rival if judge.lead(rival, best) > _WORTHWHILE * abs(best.gain) else best
    return tree[0], best


class _Judge:
    def __init__(self, task: Task) -> None:
        splits = list(_splits(task.cases, task.rng))
        self.folds = [replace(task, cases=training) for training, _ in splits]
        self._tests = [test for _, test in splits]
        self.weights = np.concatenate([test.weights for test in self._tests])

    def trial(self, ladder: Ladder, rung: int, models: list[Model]) -> _Trial:
        losses = np.concatenate(list(map(Model.log_loss, models, self._tests)))
        straw = np.concatenate(list(map(_straw_log_loss, models, self._tests)))
        return _Trial(
            ladder, rung, models[0], losses, float(np.average(straw - losses, weights=self.weights))
        )

    def lead(self, trial: _Trial, rival: _Trial) -> float:
        """By how many bits a row `trial` is ahead, less one standard error."""
        ahead = rival.losses - trial.losses
        mean = np.average(ahead, weights=self.weights)
        return float(
            mean - np.sqrt(np.average((ahead - mean) ** 2, weights=self.weights) / self.weights.sum())
        )

    def climb(self, ladder: Ladder, sure: int, rivals: Sequence[_Trial] = ()) -> list[_Trial]:
        """The rungs that each beat those below. Past the first `sure`, it stops when they add little."""
        tops: list[_Trial] = []
        for rung, models in enumerate(islice(zip(*map(ladder, self.folds), strict=False), _MAX_RUNGS)):
            trial = self.trial(ladder, rung, list(models))
            margin = _WORTHWHILE * abs(trial.gain)
            if not tops or self.lead(trial, tops[-1]) > margin:
                tops.append(trial)
                if rung >= sure and trial.gain - tops[-2].gain < _DECAY * margin:
                    break
            elif rung >= sure or (rung > 1 and self.lead(tops[-1], trial) > margin):
                break
            if rivals and trial.gain < _HOPELESS * rivals[-1].gain:
                break
        return tops


def _plain_tree(task: Task) -> Iterator[Model]:
    """What `method="tree"` would learn, without the constraints that it would refuse."""
    constraints = task.constraints
    if not constraints.suit_a_tree:
        constraints = replace(constraints, required=[()] * task.cases.nodes)
    smoothing = LIGHT if task.smoothing is None else task.smoothing
    yield spanning_tree(replace(task, constraints=constraints, smoothing=smoothing))


def _sampled(task: Task, rows: int) -> Task:
    if task.cases.rows <= rows:
        return task
    return replace(
        task, cases=task.cases.take(np.sort(task.rng.choice(task.cases.rows, rows, replace=False)))
    )


def _splits(cases: Cases, rng: np.random.Generator) -> Iterator[tuple[Cases, Cases]]:
    """Training and held-out rows. A row that stands for several is shared out between them."""
    if (cases.weights % 1).any() or cases.total == cases.rows:
        shares = (rng.permutation(cases.rows) % _FOLDS == np.arange(_FOLDS)[:, None]) * cases.weights
    else:
        shares = rng.multinomial(cases.weights.astype(np.int64), [1 / _FOLDS] * _FOLDS).T.astype(np.float64)
    is_small = cases.total <= _SMALL_ROWS and cases.codes.size <= _SMALL_CELLS
    for held_out in [share for share in shares if 0 < share.sum() < cases.total][: _FOLDS if is_small else 1]:
        yield cases.weighted(cases.weights - held_out), cases.weighted(held_out)


def _straw_log_loss(model: Model, cases: Cases) -> Floats:
    _, prior = Rows(model.layout, np.full((len(model.parents), 1), GAP, np.int16)).posteriors(model.flat)
    losses = np.zeros(cases.rows)
    for codes, bits in zip(cases.codes, np.split(-np.log2(prior[:, 0]), cases.starts[1:]), strict=False):
        losses += np.append(bits, 0)[codes]
    return losses

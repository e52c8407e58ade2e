"""The sentences that say how a network was learned."""

from collections.abc import Sequence

from beliefnet.learning.cases import Cases
from beliefnet.learning.parameters import Model
from beliefnet.learning.task import Task
from beliefnet.model import Node
from beliefnet.tables.spelling import counted

NOT_CAUSES = "Learned arrows show dependence, not cause."


def on_rows(cases: Cases, nodes: Sequence[Node], rows_read: int) -> list[str]:
    sentences = []
    if weightless := rows_read - cases.rows:
        sentences.append(f"Left out {counted(weightless, 'row')} of weight 0.")
    with_gaps = cases.has_gaps & [not node.hidden for node in nodes]
    if gaps := sum(int((codes < 0).sum()) for codes in cases.codes[with_gaps]):
        rows = "all the rest" if weightless else "every row"
        sentences.append(f"Used {rows}, and treated {counted(gaps, 'empty cell')} as missing at random.")
    if (cases.weights % 1).any():
        sentences.append("The weights are not all whole numbers, so they were scaled to average 1.")
    elif cases.total != cases.rows:
        sentences.append(
            f"The weights are whole numbers, so they count as repeats: {cases.total:,.0f} rows in all. "
            "If they are sampling weights, divide them by their mean."
        )
    return sentences


def on_structure(method: str, task: Task, model: Model) -> list[str]:
    cases, score = task.cases, task.penalty.score
    columns = cases.nodes
    factors = len(model.parents) - columns
    arcs = sum(parent < columns for parents in model.parents for parent in parents)
    found = counted(arcs, "arc")
    if factors:
        found = f"{counted(factors, 'hidden factor')} and {counted(arcs, 'direct arc')}"
    way = {
        "tree": f"as the best tree under {score.upper()}",
        "tabu": f"by tabu search under {score.upper()}",
        "auto": "by the automatic method",
    }[method]
    sentences = [
        f"Learned {found} from {counted(columns, 'column')} and {counted(cases.rows, 'row')}, {way}."
    ]
    if not factors and not arcs and columns > 1:
        is_free = (
            task.constraints.allowed.sum() == columns * (columns - 1)
            and task.budget >= cases.cards.sum() + cases.cards.max() ** 2
            and task.penalty.coefficient <= 1
        )
        sentences.append(
            "No dependence between the columns is strong enough to tell from chance."
            if is_free
            else "No arc that the options allow pays for itself. The columns may still be dependent."
        )
    return sentences


def on_held_out(held_out: dict[str, float] | None) -> list[str]:
    if held_out is None:
        return ["There are too few rows to hold any out, so no richer network was tried."]
    return [
        f"Mean Information Gain on {counted(round(held_out['rows']), 'held-out row')} was "
        f"{held_out['information_gain']:z.2f} bits, and the tree's {held_out['tree_information_gain']:z.2f}. "
        "Those rows then joined the rest."
    ]

"""The sentences that say how a network was learned."""

from beliefnet.learning.cases import Cases
from beliefnet.learning.parameters import Model
from beliefnet.tables.spelling import counted

NOT_CAUSES = "Learned arrows show dependence, not cause."


def on_rows(cases: Cases, hidden: int = 0) -> list[str]:
    sentences = []
    if gaps := sum(int((codes < 0).sum()) for codes in cases.codes[cases.has_gaps]) - hidden * cases.rows:
        sentences.append(f"Used every row, and treated {counted(gaps, 'empty cell')} as missing at random.")
    if (cases.weights % 1).any():
        sentences.append("The weights are not all whole numbers, so they were scaled to average 1.")
    elif cases.total != cases.rows:
        sentences.append(
            f"The weights are whole numbers, so they count as repeats: {cases.total:,.0f} rows in all. "
            "If they are sampling weights, divide them by their mean."
        )
    return sentences


def on_structure(method: str, score: str, cases: Cases, model: Model) -> list[str]:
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
        sentences.append("No dependence between the columns is strong enough to tell from chance.")
    return sentences


def on_held_out(held_out: dict[str, float] | None) -> list[str]:
    if held_out is None:
        return []
    return [
        f"Mean Information Gain on {counted(round(held_out['rows']), 'held-out row')} was "
        f"{held_out['information_gain']:z.2f} bits, and the tree's {held_out['tree_information_gain']:z.2f}. "
        "Those rows then joined the rest."
    ]

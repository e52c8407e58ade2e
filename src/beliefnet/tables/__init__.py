"""Tables in, state numbers out: reading, binning, encoding and writing."""

from beliefnet.tables.choices import row_weights
from beliefnet.tables.encoder import Encoded, encode
from beliefnet.tables.frames import like
from beliefnet.tables.nodes import Discretised, discretise
from beliefnet.tables.options import NodeOptions, ReadOptions
from beliefnet.tables.output import writing
from beliefnet.tables.reader import read, read_batches
from beliefnet.tables.table import Table

__all__ = [
    "Discretised",
    "Encoded",
    "NodeOptions",
    "ReadOptions",
    "Table",
    "discretise",
    "encode",
    "like",
    "read",
    "read_batches",
    "row_weights",
    "writing",
]

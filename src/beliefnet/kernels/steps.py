"""The instructions that a plan is lowered to: a row of integers for each step, over one block of memory.

A product step clears its target and then, for each outer term and each inner term, adds A times B to it
along a run of neighbouring cells. A term is a column of `terms`: three offsets, of which the step names the
one that goes with each operand. So a product and its two derivatives are the same terms in other roles.

Kernels in other files compile these numbers in: after changing one, delete the cached kernels.
"""

# The columns of a step.
KIND, TARGET, A, B, SIZE, BLOCK, RUN, TARGET_ROLE, A_ROLE, B_ROLE, INNER, OUTER, END = range(13)
COLUMNS = 13

# Products: one cell at a time; all three run; B stays put; the target stays put.
SINGLE, ALIGNED, SCALED, SUMMED = range(4)
# RESCALE keeps TARGET in range and notes how at A. UNSCALE does the same to TARGET's derivative, at B.
# COLLECT multiplies the root TARGET into the total, and SEED starts its derivative, at B.
RESCALE, UNSCALE, COLLECT, SEED = range(4, 8)

# Memory starts with these, each one cell for each row. The total is 2 ** EXPONENT times MANTISSA.
EXPONENT, MANTISSA, WEIGHT = range(3)
HEADER = 3

# Cells are 0 or lie between these, so that no product of two underflows or overflows.
FLOOR, CEILING = 1e-150, 1e100

# What running steps can report. ROUGH: some cell was raised to the floor or may have underflowed, so that
# probabilities are right only to within NEGLIGIBLE. INEXACT: not even that is certain.
ROUGH, INEXACT = 1, 2
NEGLIGIBLE = 1e-60

"""Writers of other programs' formats. Each gives the text, and sentences on what did not fit."""

from beliefnet.cli.options import OUTPUT, READING, ROW_ENDINGS, Output, Reading, TableFile


def returns(prices: TableFile, /, *, reading: Reading = READING, output: Output = OUTPUT) -> None:
    """Turn a table of prices into log-returns, keeping its dates. A pipe gets them as CSV."""
    from beliefnet.tables.prices import returns as log_returns

    output.expect(ROW_ENDINGS)
    output.deliver_rows(log_returns(prices, **reading.options))

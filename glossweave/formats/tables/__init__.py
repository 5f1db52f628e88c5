"""What spreadsheets share: cell addresses, the choice of columns and the reading of formulas. Also CSV."""

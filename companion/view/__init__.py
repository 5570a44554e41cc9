"""The table view: a page for a phone or tablet that shows what the referee believes."""

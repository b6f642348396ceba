"""From a stack of read pages to a checked spreadsheet."""

"""The Folder tab: many files read at once, to check, correct and export."""

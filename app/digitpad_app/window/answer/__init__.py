"""An answer with its reasons, as the Draw, Folder and Map tabs show it."""

"""The Folder tab: sheets and folders of pictures, to check, correct and export."""

"""What surrounds the tabs: menus, settings, opening files, and what is remembered."""

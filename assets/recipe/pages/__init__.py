"""A seeded generator of pictures of paper, with the truth about every mark on them."""

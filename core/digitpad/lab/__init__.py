"""Experiments on nearest neighbours. Only this package and the estimator import scikit-learn."""

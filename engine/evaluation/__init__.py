"""Scoring subsets on the same folds. `results` and `plan` can be imported without scikit-learn."""

"""The SCITE paper's two rule baselines: patterns find candidate pairs, and a filter judges them.

They are approximations, because that paper does not give its patterns.
"""

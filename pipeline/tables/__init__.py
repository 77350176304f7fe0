"""From committed work units to the public tables. Plain functions, which the DoFns call."""

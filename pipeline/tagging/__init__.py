"""From input files to committed work units. Plain functions, which the DoFns call."""

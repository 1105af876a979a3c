"""Playing on a Dask cluster: each of its workers, here called a node, runs workers of ours."""

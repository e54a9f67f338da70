"""Running searches in parallel: on threads, on an executor or on Dask."""

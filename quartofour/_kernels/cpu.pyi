def features() -> set[str]:
    """Return the processor's instruction sets, under the names of the compiler's options."""

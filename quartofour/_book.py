def look_up(state, plies):
    return None

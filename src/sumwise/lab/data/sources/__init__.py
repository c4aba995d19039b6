"""Where rows come from: the public sets, the project's own, and a user's files."""

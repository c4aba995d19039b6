"""The lab's commands. Each imports the lab only when it runs."""

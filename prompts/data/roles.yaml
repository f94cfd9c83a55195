reviewer: terra-medium
debugger: sol-medium

from aunx.cli.main import console

console()

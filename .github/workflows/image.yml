name: Image

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  smoke:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      COMPOSE_FILE: docker-compose.yml:deploy/compose.console.yml
    steps:
      - uses: actions/checkout@v5
      - name: Write a .env with no platform and no key, so that the built-in model answers
        run: echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
      - name: Build the image and start the stack
        run: docker compose up --detach --build --scale worker=2 --wait --wait-timeout 900
      - name: Open the console
        run: curl --fail --silent --show-error "$(docker compose exec -T gateway transom console | grep -o 'http://[^ ]*')"
      - name: Answer one turn
        run: docker compose exec -T worker transom ask "Say hello."
      - name: Show the logs
        if: failure()
        run: docker compose logs

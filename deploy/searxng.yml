# For the optional `searxng` service of docker-compose.yml, which only Transom's containers can reach.
use_default_settings: true
server:
  # It signs the links of a web interface that nobody sees here. SEARXNG_SECRET replaces it, should you publish a port.
  secret_key: unpublished
  limiter: false
search:
  formats: [html, json]

"""One module per problem type, in folders by topic. A module whose name starts with _ holds shared steps."""

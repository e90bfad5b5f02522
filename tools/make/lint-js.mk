# `make lint-js`: ESLint on all JavaScript, and TypeScript's checker on the pages' own. It needs npm.

LINT_JS := tools/lint-js

$(LINT_JS)/node_modules/.package-lock.json: $(LINT_JS)/package-lock.json
	npm ci --prefix $(LINT_JS) --ignore-scripts --no-audit --no-fund

.PHONY: lint-js
lint-js: $(LINT_JS)/node_modules/.package-lock.json
	$(LINT_JS)/node_modules/.bin/eslint --config $(LINT_JS)/eslint.config.js --max-warnings 0 .
	$(LINT_JS)/node_modules/.bin/tsc --project $(LINT_JS)

# `make lint-js`: ESLint on all JavaScript, TypeScript's checker on the pages' own, and the workbench's
# layout, which `make format-js` puts right. Both need npm.

LINT_JS := tools/dev/js
PRETTIER := $(LINT_JS)/node_modules/.bin/prettier --print-width 110 --tab-width 4 --log-level warn \
	"tools/workbench/page/*.{js,css}" "tests/browser/*.mjs"

$(LINT_JS)/node_modules/.package-lock.json: $(LINT_JS)/package-lock.json
	npm ci --prefix $(LINT_JS) --ignore-scripts --no-audit --no-fund

.PHONY: lint-js format-js
lint-js: $(LINT_JS)/node_modules/.package-lock.json
	$(LINT_JS)/node_modules/.bin/eslint --config $(LINT_JS)/eslint.config.js --max-warnings 0 .
	$(LINT_JS)/node_modules/.bin/tsc --project $(LINT_JS)
	$(PRETTIER) --check

format-js: $(LINT_JS)/node_modules/.package-lock.json
	$(PRETTIER) --write

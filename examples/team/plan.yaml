# A plan in the form that import_plan and `specyard import` take.
title: Gift cards
description: Customers buy gift cards, send them by email, and spend them at checkout.
goals:
  - A card can be spent over several orders
guardrails:
  - Never log or store a card's code in the clear
epics:
  - title: Ledger
    description: What a card is worth, and how that changes.
    tickets:
      - key: tables
        title: Add the gift card tables
        description: One row a card, and an append-only ledger of its movements.
        complexity: small
        acceptanceCriteria: [The migration runs on an empty and on a full database]
        steps: [{ title: Write the migration, files: [{ path: migrations/gift_cards.sql, action: create }] }]
        testCommands: [npm run test:migrations]
      - key: codes
        title: Generate and hash card codes
        description: Sixteen characters that are easy to read aloud, stored as a hash.
        complexity: small
        acceptanceCriteria: ["Codes leave out 0, O, 1 and I", A mistyped code fails its check digit]
        steps: [{ title: Write the generator, files: [{ path: src/cards/code.ts, action: create }] }]
        testCommands: [npm test -- code]
      - key: issue
        title: Issue a card
        description: Create a card with its opening balance in one transaction.
        dependsOn: [tables, codes]
        acceptanceCriteria: [The code is returned once]
        steps: [{ title: Write the ledger, files: [{ path: src/cards/ledger.ts, action: create }] }]
        testCommands: [npm test -- ledger]
      - key: redeem
        title: Spend part of a balance
        description: Debit a card without ever letting it go below zero.
        priority: high
        dependsOn: [issue]
        acceptanceCriteria: [Two debits at once cannot overdraw a card]
        steps: [{ title: Add the debit, files: [{ path: src/cards/ledger.ts, action: modify }] }]
        testCommands: [npm test -- ledger]
      - key: refund
        title: Refund to a card
        description: Put a cancelled order's share back on the card that paid it.
        dependsOn: [redeem]
        acceptanceCriteria: [A refund never exceeds what the card paid]
        steps: [{ title: Add the credit, files: [{ path: src/cards/ledger.ts, action: modify }] }]
        testCommands: [npm test -- ledger]
      - key: expiry
        title: Expire cards after five years
        description: A nightly job writes off what is left on old cards.
        priority: low
        dependsOn: [redeem]
        acceptanceCriteria: [Running the job twice writes one entry]
        steps: [{ title: Write the job, files: [{ path: src/jobs/expire-cards.ts, action: create }] }]
        testCommands: [npm test -- expire]
  - title: API
    description: The routes that the shop and the apps call.
    tickets:
      - key: buy-route
        title: Sell a card
        description: A gift card is a line in an order, issued once the order is paid.
        complexity: large
        dependsOn: [issue]
        acceptanceCriteria: [An unpaid order issues nothing]
        steps: [{ title: Add the routes, files: [{ path: src/http/gift-cards.ts, action: create }] }]
        testCommands: [npm test -- gift-cards]
      - key: balance-route
        title: Look up a balance
        description: Answer with what is left on a card, given its code.
        complexity: small
        dependsOn: [buy-route]
        acceptanceCriteria: [An unknown and an expired code look alike]
        steps: [{ title: Add the lookup, files: [{ path: src/http/gift-cards.ts, action: modify }] }]
        testCommands: [npm test -- gift-cards]
      - key: throttle
        title: Slow down code guessing
        description: Limit failed lookups by address and by account.
        priority: critical
        dependsOn: [balance-route]
        acceptanceCriteria: [The eleventh failure in an hour gets 429]
        steps: [{ title: Add the limiter, files: [{ path: src/http/gift-cards.ts, action: modify }] }]
        testCommands: [npm test -- gift-cards]
      - key: pay
        title: Pay an order with a card
        description: Take what the card has, and charge the rest to the other method.
        complexity: large
        dependsOn: [redeem]
        acceptanceCriteria: [A declined charge gives the card its money back]
        steps: [{ title: Split the payment, files: [{ path: src/orders/payment.ts, action: modify }] }]
        testCommands: [npm test -- payment]
      - key: cancel
        title: Cancel an order that a card paid
        description: Send each share of a refund back to where it came from.
        dependsOn: [pay, refund]
        acceptanceCriteria: [The card is refunded first]
        steps: [{ title: Split the refund, files: [{ path: src/orders/payment.ts, action: modify }] }]
        testCommands: [npm test -- payment]
  - title: Shop
    description: What customers see.
    tickets:
      - key: product-page
        title: Build the gift card page
        description: Choose an amount, a recipient and a message.
        dependsOn: [buy-route]
        acceptanceCriteria: [It works with a keyboard alone]
        steps: [{ title: Build the page, files: [{ path: web/gift-card.tsx, action: create }] }]
        testCommands: [npm run test:web]
      - key: checkout-field
        title: Take a code at checkout
        description: Show what the card covers and what is still to pay.
        dependsOn: [pay, balance-route]
        acceptanceCriteria: [Spaces and lower case in a code are accepted]
        steps: [{ title: Add the field, files: [{ path: web/checkout.tsx, action: modify }] }]
        testCommands: [npm run test:web]
      - key: wallet
        title: List a customer's cards
        description: Show balances and past use on the account page.
        dependsOn: [balance-route]
        acceptanceCriteria: [Only the last four characters of a code are shown]
        steps: [{ title: Add the section, files: [{ path: web/account.tsx, action: modify }] }]
        testCommands: [npm run test:web]
      - key: template
        title: Design the gift email
        description: One message with the amount, the code and the sender's words.
        complexity: small
        acceptanceCriteria: [The sender's words are escaped]
        steps: [{ title: Write the template, files: [{ path: src/mail/gift.tsx, action: create }] }]
        testCommands: [npm test -- mail]
      - key: deliver
        title: Send the email on the chosen day
        description: Queue the message for the morning, in the buyer's time zone.
        dependsOn: [template, buy-route]
        acceptanceCriteria: [A retry sends no second message]
        steps: [{ title: Write the job, files: [{ path: src/jobs/deliver-gifts.ts, action: create }] }]
        testCommands: [npm test -- deliver]
  - title: Back office
    description: What support and finance need.
    tickets:
      - key: void
        title: Let support void a card
        description: Replace a lost card, moving its balance to a new code.
        dependsOn: [redeem]
        acceptanceCriteria: [The ledger names who voided it]
        steps: [{ title: Add the action, files: [{ path: src/admin/gift-cards.ts, action: create }] }]
        testCommands: [npm test -- admin]
      - key: liability
        title: Report unspent balances
        description: A monthly total by currency for the accounts.
        dependsOn: [expiry, refund]
        acceptanceCriteria: [The total equals the sum of the ledger]
        steps: [{ title: Write the report, files: [{ path: src/reports/gift-cards.ts, action: create }] }]
        testCommands: [npm test -- reports]
      - key: flag
        title: Put gift cards behind a flag
        description: Turn the feature on country by country.
        complexity: small
        acceptanceCriteria: [With the flag off no page or route shows]
        steps: [{ title: Add the flag, files: [{ path: src/flags.ts, action: modify }] }]
        testCommands: [npm test -- flags]
      - key: journey
        title: Test the whole journey
        description: Buy, receive, spend and cancel in one browser test.
        dependsOn: [product-page, checkout-field, deliver, cancel, flag]
        acceptanceCriteria: [The card ends at its opening balance]
        steps: [{ title: Write the test, files: [{ path: e2e/gift-card.spec.ts, action: create }] }]
        testCommands: [npm run test:e2e]

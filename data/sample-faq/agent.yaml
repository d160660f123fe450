# Pedal & Pine is an invented bicycle shop. This bot needs no model: it answers with the best article.
name: sample-faq
kind: faq
language: en
handoff:
  dissatisfaction: true
